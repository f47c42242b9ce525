#include "FacettCollisionComponent.h"

#include "EngineUtils.h"
#include "FacettOpenPlanet.h"
#include "FacettPlanet.h"
#include "GameFramework/Pawn.h"

UFacettCollisionComponent::UFacettCollisionComponent()
{
	PrimaryComponentTick.bCanEverTick = true;
	PrimaryComponentTick.TickGroup = TG_PrePhysics;
}

void UFacettCollisionComponent::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	UpdateCollision(DeltaTime);
}

bool UFacettCollisionComponent::IsHeld(const AActor* Actor) const
{
	const AFacettPlanet* Planet = Cast<AFacettPlanet>(GetOwner());
	return Actor && Planet && Planet->Opened && Planet->Opened->Planet->is_held(Actor->GetUniqueID());
}

void UFacettCollisionComponent::UpdateCollision(float DeltaTime)
{
	const AFacettPlanet* Planet = Cast<AFacettPlanet>(GetOwner());
	if (!Planet || !Planet->Opened)
	{
		return;
	}
	const FTransform Frame = Planet->GetActorTransform();
	std::vector<facett::unreal::Body> Bodies;
	const auto AddBody = [&Frame, &Bodies](const AActor& Actor)
	{
		FVector Centre, Extent;
		Actor.GetActorBounds(true, Centre, Extent);
		// An actor with nothing that collides has empty bounds, at the world's origin.
		if (!Extent.IsZero())
		{
			Bodies.push_back({Actor.GetUniqueID(), ToFacett(Frame.InverseTransformPosition(Centre)),
				ToFacett(Frame.InverseTransformVector(Actor.GetVelocity())), Extent.Size()});
		}
	};

	Anchors.RemoveAll([](const TObjectPtr<AActor>& Anchor) { return !IsValid(Anchor.Get()); });
	for (const TObjectPtr<AActor>& Anchor : Anchors)
	{
		AddBody(*Anchor.Get());
	}
	for (TActorIterator<APawn> It(GetWorld()); bFollowsPawns && It; ++It)
	{
		AddBody(**It);
	}
	Planet->Opened->Planet->collide(Bodies, DeltaTime);
}
