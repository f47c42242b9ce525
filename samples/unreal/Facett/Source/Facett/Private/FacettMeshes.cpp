#include "FacettMeshes.h"

#include "Engine/CollisionProfile.h"
#include "GameFramework/Actor.h"
#include "Materials/MaterialInterface.h"
#include "ProceduralMeshComponent.h"

FFacettMeshes::FFacettMeshes(AActor& InOwner, EFacettMeshUse InUse, UMaterialInterface* InMaterial)
	: Owner(InOwner), Use(InUse), Material(InMaterial)
{
}

void FFacettMeshes::replace(int Mesh, const facett::unreal::MeshData& Data)
{
	if (Mesh == Components.Num())
	{
		Components.Add(MakeComponent());
	}
	if (UProceduralMeshComponent* Component = Prepare(Mesh, Data))
	{
		const TArray<int32> Indices(Data.indices.data(), static_cast<int32>(Data.indices.size()));
		const bool bCollides = Use == EFacettMeshUse::Collision;
		Component->CreateMeshSection(0, Positions, Indices, Normals, UVs, Colours, TArray<FProcMeshTangent>(), bCollides);
	}
}

void FFacettMeshes::move_vertices(int Mesh, const facett::unreal::MeshData& Data)
{
	if (UProceduralMeshComponent* Component = Prepare(Mesh, Data))
	{
		Component->UpdateMeshSection(0, Positions, Normals, UVs, Colours, TArray<FProcMeshTangent>());
	}
}

void FFacettMeshes::set_enabled(int Mesh, bool bIsEnabled)
{
	UProceduralMeshComponent* Component = Components[Mesh].Get();
	if (Component && Use == EFacettMeshUse::Collision)
	{
		Component->SetCollisionEnabled(bIsEnabled ? ECollisionEnabled::QueryAndPhysics : ECollisionEnabled::NoCollision);
	}
	else if (Component)
	{
		Component->SetVisibility(bIsEnabled);
	}
}

void FFacettMeshes::DestroyComponents()
{
	for (const TWeakObjectPtr<UProceduralMeshComponent>& Component : Components)
	{
		if (Component.IsValid())
		{
			Component->DestroyComponent();
		}
	}
	Components.Reset();
}

UProceduralMeshComponent* FFacettMeshes::MakeComponent() const
{
	const bool bCollides = Use == EFacettMeshUse::Collision;
	UProceduralMeshComponent* Component = NewObject<UProceduralMeshComponent>(&Owner, NAME_None, RF_Transient);
	Component->SetMobility(EComponentMobility::Movable);
	Component->SetupAttachment(Owner.GetRootComponent());
	Component->bUseComplexAsSimpleCollision = true;
	// A collider may be needed in this very step. A drawn mesh has nothing to cook.
	Component->bUseAsyncCooking = false;
	Component->SetCollisionProfileName(bCollides ? UCollisionProfile::BlockAll_ProfileName : UCollisionProfile::NoCollision_ProfileName);
	Component->SetCanEverAffectNavigation(bCollides);
	Component->SetVisibility(!bCollides);
	Component->SetCastShadow(Use == EFacettMeshUse::Ground);
	Component->SetMaterial(0, Material.Get());
	Component->RegisterComponent();
	Owner.AddInstanceComponent(Component);
	return Component;
}

UProceduralMeshComponent* FFacettMeshes::Prepare(int32 Mesh, const facett::unreal::MeshData& Data)
{
	Positions.Reset();
	Normals.Reset();
	UVs.Reset();
	Colours.Reset();
	for (const facett::Vector& Position : Data.positions_cm)
	{
		Positions.Add(FromFacett(Position));
	}
	for (std::size_t Index = 0; Index < Data.normals.size(); ++Index)
	{
		const std::array<std::uint8_t, 4>& Colour = Data.colours[Index];
		Normals.Add(FromFacett(Data.normals[Index]));
		UVs.Add(FVector2D(Data.uvs[Index][0], Data.uvs[Index][1]));
		Colours.Add(FColor(Colour[0], Colour[1], Colour[2], Colour[3]));
	}
	UProceduralMeshComponent* Component = Components[Mesh].Get();
	const FVector Location = FromFacett(Data.location_cm);
	if (Component && !Component->GetRelativeLocation().Equals(Location, 0.01))
	{
		Component->SetRelativeLocation(Location, false, nullptr, ETeleportType::TeleportPhysics);
		// The ground has not moved. Motion blur and temporal anti-aliasing would smear it along the component's jump.
		Component->ResetSceneVelocity();
		Component->MarkRenderStateDirty();
	}
	return Component;
}
