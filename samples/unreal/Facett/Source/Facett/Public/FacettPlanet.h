#pragma once

#include "CoreMinimal.h"
#include "FacettTypes.h"
#include "GameFramework/Actor.h"
#include "Templates/PimplPtr.h"
#include "FacettPlanet.generated.h"

class UFacettCollisionComponent;
class UMaterialInterface;
struct FacettWorld;
struct FFacettOpenPlanet;

/**
 * A planet or a flat region, drawn for the local players' cameras. Keep its scale at 1.
 * Locations are in world space. A place is longitude and latitude in degrees, or metres east and north on a region.
 * A call that fails returns false or zero, and logs why. Call it on the game thread.
 */
UCLASS(ClassGroup = Facett)
class FACETT_API AFacettPlanet : public AActor
{
	GENERATED_BODY()

public:
	AFacettPlanet();

	virtual void Tick(float DeltaSeconds) override;

	/** A preset such as earthlike or moonlike, or a .facett or elevation file under the project's Content folder. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	FString Source = TEXT("earthlike");

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	bool bOverridesSeed = false;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett", meta = (EditCondition = "bOverridesSeed"))
	int64 Seed = 1;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	EFacettOrigin Origin = EFacettOrigin::Site;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett", meta = (EditCondition = "Origin == EFacettOrigin::Place"))
	FVector2D OriginPlace = FVector2D::ZeroVector;

	/** Wire Vertex Color to Base Color. With none, the engine's vertex colour material shows baked shading. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	TObjectPtr<UMaterialInterface> GroundMaterial;

	/** Vertex Color's alpha is the water's opacity. With none, water has the ground's material. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett")
	TObjectPtr<UMaterialInterface> WaterMaterial;

	/** The most pixels that a mesh cell spans. Halving it makes four times the vertices. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett", meta = (ClampMin = "1", ClampMax = "1024"))
	double CellPixels = 24.0;

	/** Ground that is out of view is kept within this distance, to cast shadows. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett", meta = (ClampMin = "0", Units = "cm"))
	double ShadowDistance = 50000.0;

	/** The most memory that tiles take. When it is short, the ground gets coarser. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Facett", meta = (ClampMin = "64"))
	int32 CacheMegabytes = 512;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Facett")
	TObjectPtr<UFacettCollisionComponent> Collision;

	/** Opens Source with the settings above, and drops any edits. If that fails, the old world stays. */
	UFUNCTION(BlueprintCallable, Category = "Facett")
	bool OpenWorld();

	/** True once all the detail that the cameras want is showing. */
	UFUNCTION(BlueprintPure, Category = "Facett")
	bool IsSettled() const;

	UFUNCTION(BlueprintCallable, BlueprintPure = false, Category = "Facett")
	bool GetGround(FVector Location, FFacettGround& Ground) const;

	/** The first ground from Start to End, at any range and with no collision loaded. A Radius of 0 is a ray. */
	UFUNCTION(BlueprintCallable, BlueprintPure = false, Category = "Facett")
	bool TraceGround(FVector Start, FVector End, double Radius, FFacettHit& Hit) const;

	UFUNCTION(BlueprintPure, Category = "Facett")
	FVector PlaceToLocation(FVector2D Place, double HeightMetres) const;

	UFUNCTION(BlueprintPure, Category = "Facett")
	void LocationToPlace(FVector Location, FVector2D& Place, double& HeightMetres) const;

	UFUNCTION(BlueprintPure, Category = "Facett")
	FVector GetUpAt(FVector Location) const;

	/** In centimetres a second squared. The plugin does not apply it. */
	UFUNCTION(BlueprintPure, Category = "Facett")
	FVector GetGravityAt(FVector Location) const;

	/** Changes a round area, and eases into the ground over Falloff beyond it. */
	UFUNCTION(BlueprintCallable, Category = "Facett")
	bool EditGround(EFacettEdit Kind, FVector Location, double Radius, double Falloff, double Rise, int64& EditId);

	UFUNCTION(BlueprintCallable, Category = "Facett")
	bool UndoEdit(int64 EditId);

	/** For the calls of facett.h. It lasts until the next edit or OpenWorld, and is null while nothing is open. */
	const FacettWorld* GetFacettWorld() const;

protected:
	virtual void PostInitializeComponents() override;
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
	friend class UFacettCollisionComponent;

	void CloseWorld();
	/** Logs a warning if it is not. */
	bool EnsureOpen() const;

	UPROPERTY()
	TObjectPtr<UMaterialInterface> StockMaterial;

	TPimplPtr<FFacettOpenPlanet> Opened;
};
